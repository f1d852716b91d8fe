from django import template

from skilldash.hooks import is_offered

register = template.Library()
register.simple_tag(is_offered, name="hooks_are_offered")
