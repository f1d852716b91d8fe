from ingest.steps.step import Step

__all__ = ["Step"]
