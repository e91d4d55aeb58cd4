"""Fixes against properties and configurations."""

from checker.review.reviewer import Reviewer, review_status

__all__ = ["Reviewer", "review_status"]
