"""What keeps planning going when a model is slow, busy or down."""
