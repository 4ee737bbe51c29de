"""What an English prompt says: its orders, its references, and the rules that conflict."""
