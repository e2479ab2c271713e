"""This serves the quiz, the mock exam, progress and lessons to one learner's browser."""
