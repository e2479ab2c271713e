"""This module is the former home of two names."""

from srmdrill.questions.question import Ticket, Variant

__all__ = ["Ticket", "Variant"]
