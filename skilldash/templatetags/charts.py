from django import template
from django.utils.safestring import SafeString

from skilldash.charts.chart import Chart
from skilldash.charts.markup import as_html
from skilldash.usage import wording

register = template.Library()
register.filter("compact", wording.compact)
register.filter("share", wording.percent)
register.filter("dollars", wording.dollars)
register.filter("counted", wording.counted)


@register.simple_tag
def chart(chart: Chart) -> SafeString:
    return as_html(chart)
