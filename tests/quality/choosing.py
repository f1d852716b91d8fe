"""What a history's inbox would show, under the product's weights or under others."""

from copy import deepcopy
from unittest.mock import patch

from detection.candidates.composing import Form, compose
from detection.candidates.withholding import why_nothing_is_left
from detection.ranking import rank
from detection.selection import weights
from detection.selection.joining import merge
from ingest.config import Config
from tests.quality.keys import Shown


def as_shown(pattern):
    text = compose(pattern, Form(pattern.name, pattern.scope, pattern.home), ()).text
    return Shown(pattern.name, text, pattern.session_ids)


def inbox(proposed, fitted=None):
    bias, table = fitted or (weights.BIAS, weights.WEIGHTS)
    config, repositories = Config(), deepcopy(proposed.repositories)
    with patch.multiple(weights, BIAS=bias, WEIGHTS=table):
        for patterns in repositories:
            merge(patterns, config.threshold)
        ranked = rank([each for patterns in repositories for each in patterns], config, proposed.now)
    return [as_shown(each) for each in ranked if not each.left_out and not why_nothing_is_left(each)]
