"""Runs tournaments. Each change is one transaction, which commits before it is published."""

from companion.services.tournaments.service import TournamentService

__all__ = ["TournamentService"]
