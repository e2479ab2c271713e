"""This is the terminal: its screen and keyboard, and the quiz and the exam that are sat there."""
