"""Gathers what a reviewer needs to judge a change."""
