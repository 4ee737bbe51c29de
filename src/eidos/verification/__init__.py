"""Does a text state these facts, and no others?"""
