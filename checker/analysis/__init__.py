"""From a searched state space to verdicts and their evidence."""
