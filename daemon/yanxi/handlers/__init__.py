"""JSON handlers: their schemas, test runs, routers and skeletons. Optional for a language."""
