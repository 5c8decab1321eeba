"""The loop of one goal: ask the model, check its first step, wait for the robot, ask again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from time import monotonic

from providers.base import Answer, CommandRequest, Match, Proposal, Provider, ProviderError
from providers.mock import MockProvider
from services.delivery.goals import Fields, GoalStep, goal_content
from services.delivery.jobs import Job
from services.delivery.records import Event
from services.model import Message, Performance, Plan, Refusal, outside
from services.model.coded import packed
from services.model.hearsay import heard
from services.model.tree import to_tree
from services.profiles import Profile
from services.usecases.goals.lease import Lease
from services.usecases.goals.question import goal_request
from services.usecases.goals.records import Checkpoint, StoredGoal, Turn
from services.usecases.goals.steps import check_stage, goal_plan, read_order, readings, travels

MAX_ROUNDS = 12
MAX_QUESTIONS = 24
_MAX_UNANSWERED = 2
_LEAST_SECONDS = 0.1


class _Counted(MockProvider):
    """Passes on the questions about a step's wording, while the goal has questions left."""

    def __init__(self, provider: Provider, checkpoint: Checkpoint) -> None:
        super().__init__()
        self._provider = provider
        self._checkpoint = checkpoint

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        if self._checkpoint.questions >= MAX_QUESTIONS:
            raise ProviderError("the goal has used all its questions.", permanent=True)
        self._checkpoint.questions += 1
        return self._provider.match_command(request)


class Pursuit:
    """Takes a goal on from its checkpoint. A step and its checkpoint are stored in one write."""

    def __init__(
        self,
        job: Job,
        goal: StoredGoal,
        profile: Profile,
        lease: Lease,
        planner: Provider,
        reader: Provider,
    ) -> None:
        self._id = job.id
        self._goal = goal
        self._profile = profile
        self._lease = lease
        self._planner = planner
        self._checkpoint = Checkpoint.model_validate_json(job.checkpoint or "")
        self._reader = _Counted(reader, self._checkpoint)
        performance = Plan.model_validate_json(job.plan).performance
        self._steps = performance.before_rest if performance else []

    def run(self) -> None:
        """Ends by raising Over."""
        while True:
            results = self._lease.await_results()
            proposal = self._ask(results)
            if proposal and proposal.steps:
                self._try_first(proposal.steps, results)
            elif proposal:
                self._conclude(proposal)

    def _ask(self, results: Mapping[int, Event]) -> Proposal | None:
        checkpoint, lease = self._checkpoint, self._lease
        if checkpoint.rounds >= MAX_ROUNDS:
            lease.fail(Message("goals.out_of_rounds", limit=MAX_ROUNDS))
        if checkpoint.questions >= MAX_QUESTIONS:
            lease.fail(Message("goals.out_of_questions", limit=MAX_QUESTIONS))
        checkpoint.rounds += 1
        checkpoint.questions += 1
        self._save()  # First, so that a round which its planner does not survive still counts.
        request = replace(
            goal_request(self._goal, self._profile, checkpoint, results),
            steps_left=MAX_ROUNDS - checkpoint.rounds,
            seconds_left=lease.deadline - monotonic(),
            story_id=self._id,
        )
        answer = lease.during(lambda: self._planner.plan_goal(request))
        if answer.value:
            checkpoint.unanswered = 0
            return answer.value
        cause = Message("goals.no_reply", more=[heard(answer.failure or "", "providers")])
        checkpoint.unanswered += 1
        if checkpoint.unanswered >= _MAX_UNANSWERED:
            lease.fail(cause)
        self._refuse("", cause)
        return None

    def _try_first(self, orders: Sequence[str], results: Mapping[int, Event]) -> None:
        checkpoint = self._checkpoint
        checkpoint.plan = list(orders)
        proposed: Fields = {"type": "proposed", "orders": checkpoint.plan}
        if checkpoint.rounds >= MAX_ROUNDS:  # No round would be left to look at its result.
            self._save([proposed])
            return
        try:
            checked = self._checked(orders[0], results)
        except Refusal as refusal:
            if refusal.code == "store_unavailable":
                raise
            self._refuse(orders[0], refusal.message, proposed)
            return
        tree = to_tree(checked.steps, checked.max_seconds or _LEAST_SECONDS)
        step = GoalStep([tree], checked.seconds, offset=len(self._steps))
        number, looks = checkpoint.given + 1, readings(self._goal, self._profile)
        self._steps += checked.steps
        checkpoint.turns.append(Turn(order=orders[0], step=number, travels=travels(checked.steps)))
        checkpoint.readings = [number + place for place in range(1, len(looks) + 1)]
        self._give([step, *looks], proposed | {"step": number})

    def _checked(self, order: str, results: Mapping[int, Event]) -> Performance:
        deadline = self._lease.deadline
        left = round(max(deadline - monotonic(), _LEAST_SECONDS), 1)
        limits = self._goal.limits.model_copy(update={"max_seconds": left})
        checked = self._lease.during(
            lambda: read_order(order, self._profile, limits, self._reader, deadline)
        )
        lost = any(
            turn.travels and turn.step and results[turn.step].result != "done"
            for turn in self._checkpoint.turns
        )
        check_stage(self._steps, checked.steps, self._goal, self._profile, lost)
        return checked

    def _refuse(self, order: str, cause: Message, *before: Fields) -> None:
        self._checkpoint.turns.append(Turn(order=order, refusal=cause))
        self._save([*before, {"type": "refused", "detail": packed(cause)}])

    def _conclude(self, proposal: Proposal) -> None:
        answer = outside(proposal.answer)
        answered = {"type": "answered", "detail": packed(answer)}
        if not proposal.achieved:
            self._lease.fail(Message("goals.gave_up", answer=answer), [answered])
        self._give(None, answered, answer=packed(answer))

    def _give(self, steps: Sequence[GoalStep] | None, event: Fields, **fields: str) -> None:
        plan = goal_plan(self._steps, self._goal, self._profile, self._planner.name)
        content = goal_content(plan, self._profile, self._checkpoint.given, steps)
        self._checkpoint.given += len(steps or ())
        fields["checkpoint"] = self._checkpoint.model_dump_json()
        self._lease.write({**content, **fields}, [event])

    def _save(self, events: Sequence[Fields] = ()) -> None:
        self._lease.write({"checkpoint": self._checkpoint.model_dump_json()}, events)
