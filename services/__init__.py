"""The storymotion service: planning, delivery, the web API and the command line."""
