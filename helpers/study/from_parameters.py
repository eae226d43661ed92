"""From parameters to datasets. Every input is read and checked here, and audio is measured only on first use."""

from typing import Any

from helpers import open_data
from helpers.errors import Faults, InputError
from helpers.parameters import DATASET_SETTINGS, Parameters, checked_parameters
from helpers.study import checks
from helpers.study.dataset import Dataset
from helpers.study.inputs import read_inputs

USER = "user"  # the dataset of the flat parameters


def _users_datasets(p: Parameters, faults: Faults) -> list[Dataset]:
    datasets = [Dataset(USER, "your data", p, read_inputs(USER, p, faults))] if p.has_data else []
    for name in p.datasets:
        with faults.about(name) as own_faults:
            if datasets and name == datasets[0].name:
                raise InputError("is the name of the data that the flat parameters give. Choose another.")
            own = p.for_dataset(name)
            datasets.append(Dataset(name, name, own, read_inputs(name, own, own_faults)))
    return datasets


def datasets_of(parameters: Parameters, faults: Faults | None = None) -> list[Dataset]:
    """Return the datasets of a build: the user's, or else the open corpora. All faults are raised together."""
    faults = Faults() if faults is None else faults
    faults += checks.without_their_input(parameters)
    datasets = _users_datasets(parameters, faults)
    # Each of a user's datasets must feed something. The open ones share the work, so they are checked together.
    groups = [[dataset] for dataset in datasets]
    if not datasets:
        datasets = [corpus.dataset(parameters, faults) for corpus in open_data.CORPORA.values()]
        groups = [datasets]
    faults.raise_any()
    faults += checks.without_tokens(parameters, datasets)
    for group in groups:
        with faults.about(group[0].name if group[0].name in parameters.datasets else None):
            checks.check_choices(group)
            checks.check_enough(group)
    faults.raise_any()
    return datasets


def read_dataset(source: str = USER, **parameters: Any) -> Dataset:
    """Read one dataset just as a build does. The pages of a report start from this.

    Args:
        source: Its name. If no data are given, this is the open corpus to take: ``"librispeech"``, ``"ami"`` or
            ``"emodb"``.
        parameters: Any parameter of a build that describes an input, such as ``corpus``, ``vectors``,
            ``transcripts``, ``lexicon``, ``contrasts``, ``where`` or ``model``. Also ``scaling``, ``runs``, ``seed``,
            ``max_tokens``, ``folds`` and ``download``. ``frepbook build --help`` lists their values.

    Raises:
        InputError: With every fault that was found.

    Example:
        >>> data = helpers.read_dataset(corpus="my-corpus", vectors="my-embeddings.csv")
        >>> list(data.representations)
        ['acoustic', 'my-embeddings']
    """
    p, faults = checked_parameters(parameters), Faults()
    faults += [
        f"{name}: changes no table of a dataset. Pass it to the function that takes it."
        for name in sorted(p.model_fields_set - set(DATASET_SETTINGS))
    ]
    faults += checks.without_their_input(p)
    if p.has_data:
        dataset = Dataset(source, "your data" if source == USER else source, p, read_inputs(source, p, faults))
    elif source in open_data.CORPORA:
        dataset = open_data.CORPORA[source].dataset(p, faults)
    else:
        names = ", ".join(open_data.CORPORA)
        raise InputError(f"source: give corpus, vectors, transcripts or lexicon. Or name an open corpus: {names}.")
    faults.raise_any()
    Faults(checks.without_tokens(dataset.parameters, [dataset])).raise_any()
    if p.has_data:  # the open corpora share their parameters, so each may lack some of the listed phones
        checks.check_choices([dataset])
    return dataset
