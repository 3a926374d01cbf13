"""What a report calls a run."""

from collections import Counter
from collections.abc import Sequence

from workarena_pp.report.table import one_line
from workarena_pp.traces.folder import Run


def agent_name(run: Run) -> str:
    """Names the model or the agent, with the settings that most often tell two runs apart."""
    settings = run.manifest.settings
    agent = settings.agent
    # A stored run can name a model that its agent never used.
    model = agent.model if "model" in settings.used else None
    effort = f", effort {agent.reasoning_effort}" if agent.reasoning_effort else ""
    if settings.interface == "tools":
        details = [f"tools{effort}"]
    elif model:
        details = [agent.observation, f"{agent.actions}{effort}"]
    else:
        details = [agent.actions] if settings.screen else []
        details += [f"mistakes {agent.mistakes}"] if agent.mistakes else []
    name = f"{model or agent.name} ({', '.join(details)})" if details else agent.name
    return name + ", helped by the oracle" * settings.is_helped


def run_names(runs: Sequence[Run], given: Sequence[str | None]) -> list[str]:
    """Names each run as given, or else after its agent, with as much of its folder as tells it from the others."""
    names = [
        one_line(agent_name(run) if name is None else name) for run, name in zip(runs, given, strict=True)
    ]
    plain = list(names)
    for folders in ([run.path.resolve().name for run in runs], [str(run.path) for run in runs]):
        times = Counter(names)
        for at, folder in enumerate(folders):
            if given[at] is None and times[names[at]] > 1:
                names[at] = one_line(f"{plain[at]} in {folder}")
    for name, count in Counter(names).items():
        if not name:
            raise ValueError("A run's name cannot be empty.")
        if count > 1:
            raise ValueError(f"{count} runs are named {name!r}. Give each a --name of its own.")
    return names
