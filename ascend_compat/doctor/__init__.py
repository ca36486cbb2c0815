"""What is installed, whether it will work, and how to fix it."""
