"""The installed files that would be left without a skill or an agent."""

from ingest.installed import Installed, ItemKind, find_installed


def dependants(item: Installed, items: list[Installed]) -> list[Installed]:
    """Agents that preload the skill, or skills that run in the agent, unless a namesake would take its place."""
    rest = [each for each in items if each.path != item.path]
    is_agent = item.kind == ItemKind.AGENT

    def would_miss(name: str, project: str) -> bool:
        found = find_installed(items, name, project, agent=is_agent)
        return bool(found and found.path == item.path and not find_installed(rest, name, project, agent=is_agent))

    return [
        other
        for other in rest
        if other.loaded and any(would_miss(name, other.project or item.project) for name in _needs(other, is_agent))
    ]


def retiring_warning(item: Installed, items: list[Installed]) -> str:
    names = [each.name for each in dependants(item, items)]
    if not names:
        return ""
    listed, one = ", ".join(names), len(names) == 1
    if item.kind == ItemKind.AGENT:
        who = f"The skill {listed} runs" if one else f"The skills {listed} run"
        return f"{who} in {item.name}, and will be left without it."
    who = f"The agent {listed} preloads" if one else f"The agents {listed} preload"
    return f"{who} {item.name}, and will start without it. Claude Code gives no sign of that."


def _needs(item: Installed, agents: bool) -> list[str]:
    if not agents:
        return item.skills
    return [str(item.frontmatter.get("agent", ""))] if item.frontmatter.get("context") == "fork" else []
