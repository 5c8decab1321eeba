"""Prompts, replies and transport, shared by dashscope and llama."""
