"""Calls reduced to what repeats."""

from ingest.steps.step import Step, decode_steps, encode_steps, main_step, tool_step

__all__ = ["Step", "decode_steps", "encode_steps", "main_step", "tool_step"]
