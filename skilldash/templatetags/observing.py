from django import template

from ingest.config import load_config
from skilldash.failures import EXPECTED

register = template.Library()


@register.simple_tag
def is_observing() -> bool:
    try:
        return load_config().enabled
    except EXPECTED:  # The watcher reports settings that cannot be read.
        return True
