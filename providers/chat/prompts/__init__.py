"""What a chat model is asked: the messages, the reply's schema and the reply's length."""
