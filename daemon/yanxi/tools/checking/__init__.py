"""Steps shared by the tools and commands that check a project: choosing findings, baselines and tests."""
