"""Earlier names of what is now in `skilldash.homes`."""

from skilldash.homes.rule import plan_rule
from skilldash.homes.skill import installed_near, plan_skill

__all__ = ["installed_near", "plan_rule", "plan_skill"]
