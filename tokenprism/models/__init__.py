"""What is known of each model, and how any spelling of its name finds it."""
