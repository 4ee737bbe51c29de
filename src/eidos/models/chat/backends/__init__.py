"""One module for each way to reach a chat model, and the transports that they share."""
