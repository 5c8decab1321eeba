"""What joins choreography and delivery."""
