"""Earlier names of what is now in `skilldash.homes`."""

from skilldash.homes.refinement import ShownHunk, plan_refinement, refinement_context, renew

__all__ = ["ShownHunk", "plan_refinement", "refinement_context", "renew"]
