"""The names by which the layers above reach a data set and its copy in Java."""

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.data.dataset import Dataset as Dataset
from wekaecoc.data.editing import with_origin as with_origin
from wekaecoc.data.editing import with_rows
from wekaecoc.data.editing import without_attribute as without_attribute
from wekaecoc.data.editing import without_rows as without_rows
from wekaecoc.data.header import Attribute as Attribute
from wekaecoc.jvm.instances import java_digest
from wekaecoc.jvm.instances import java_instances as java_instances

digest = java_digest


def relation_name(data: Dataset) -> str:
    return data.header.relation


def with_features(header: Dataset, values: Floats) -> Dataset:
    return with_rows(without_rows(header, "data"), np.asarray(values).view())
