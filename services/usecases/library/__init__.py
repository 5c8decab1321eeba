"""The library: keeping stories, finding them, performing them, and moving them all as one file."""
