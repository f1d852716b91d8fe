"""An earlier name of what is now in `skilldash.homes`."""

from skilldash.homes.agent import plan_agent

__all__ = ["plan_agent"]
