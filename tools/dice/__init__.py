"""Training, evaluation and benchmark of the dice reader."""
