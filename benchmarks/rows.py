"""What a step costs when the portal holds ten times the rows."""

import time
from unittest import mock

from episodes import describe_machine, one_task_of_each_kind

from workarena_pp.env.environment import PortalEnv
from workarena_pp.oracle import Oracle
from workarena_pp.portal import background

SCALES = (1, 10)


def time_episode(task_id: str, company: background.Company) -> tuple[float, list[float]]:
    """Seconds for the reset and for each step. The oracle plays anew, since other rows make another task."""
    with mock.patch.object(background, "company", return_value=company), PortalEnv(task_id) as env:
        started = time.perf_counter()
        observation, _ = env.reset(seed=0)
        reset, steps = time.perf_counter() - started, []
        oracle, terminated = Oracle(env), False
        while not terminated:
            action = oracle.act(observation)
            started = time.perf_counter()
            observation, reward, terminated, _, _ = env.step(action)
            steps.append(time.perf_counter() - started)
    assert reward == 1, task_id
    return reset, steps


def main() -> None:
    print(describe_machine(), flush=True)
    companies = {scale: background.build_company(scale) for scale in SCALES}
    resets: dict[int, list[float]] = {scale: [] for scale in SCALES}
    steps: dict[int, list[float]] = {scale: [] for scale in SCALES}
    for turn, task_id in enumerate(one_task_of_each_kind()):
        for scale in SCALES[:: -1 if turn % 2 else 1]:
            reset, episode_steps = time_episode(task_id, companies[scale])
            resets[scale].append(reset)
            steps[scale] += episode_steps
    step_ms = {scale: 1000 * sum(steps[scale]) / len(steps[scale]) for scale in SCALES}
    for scale in SCALES:
        reset_ms = 1000 * sum(resets[scale]) / len(resets[scale])
        print(
            f"{scale:2}× rows: reset {reset_ms:.0f} ms, step {step_ms[scale]:.0f} ms ({len(steps[scale])} steps)"
        )
    print(f"A step costs {step_ms[10] / step_ms[1]:.2f}× (target: under 1.3×)")


if __name__ == "__main__":
    main()
