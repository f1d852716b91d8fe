"""Skill, command and agent files for tests."""

import json


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def text_of(name, description="Does one job well. Use when the user asks for that job.", body="Body\n"):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{body}"


def put_skill(root, name, text=None, **parts):
    """`root` is a project's `.claude` or the config folder."""
    return put(root / "skills" / name / "SKILL.md", text or text_of(name, **parts))


def put_plugin(config_dir, name, *, enabled=True, **install):
    folder = config_dir / "plugins" / "cache" / "market" / name / "1.0.0"
    installs = {f"{name}@market": [{"scope": "user", "installPath": str(folder), **install}]}
    put(config_dir / "plugins" / "installed_plugins.json", json.dumps({"version": 2, "plugins": installs}))
    put(config_dir / "settings.json", json.dumps({"enabledPlugins": {f"{name}@market": enabled}}))
    return folder
