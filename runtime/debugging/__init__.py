"""The debugger, with no Qt, no compiler and no transport: JSON commands in, JSON messages out.

The studio's child process (`studio/play/child.py`) and a game that `attach` has opened each hold
a `Debugger`. Over a socket (`listening`), the client first sends `Address.greeting()`, which
`address_in(project)` finds, and gets `attached`. Either way, each side then sends an object a line.

Words
    source  a graph's file, as `Graph.SOURCE`
    agent   the path of an object that has graphs, or one of a crowd: `herd/brain#17`
    graph   one instance: `guard/brain`, or again `herd/brain#17`
    point   from [0, 0] at the picture's top left to [1, 1]

Commands, by `do`. They are obeyed in order. A field with `?` may be left out.
    play    `serial?`, `replay?`. Goes on from where the game is, and drops any future. With
            `replay` it follows the recorded future instead, breakpoints and all, and pauses at
            its end.
    pause   `serial?`, which comes back in `state`, so that a late answer can be told.
    step    `by?`: "tick" (in mid-tick, to that tick's end), "node" (to just before the next node,
            state or transition, of the chosen agent if there is one) or "back" (a tick; in
            mid-tick, to that tick's start). It pauses, and follows a recorded future.
    seek    `tick`, of the timeline: the nearest that it holds. It pauses. Of several seeks in a
            row only the last is made, so send one for each move of a slider. With `hurry?`, nodes
            that didn't run in that very tick may lack values, until a seek without it.
    load    `folder`, `stamp`, `root`, `assets?`, `rules?`: hot reload. In the past, an edit of
            more than the drawing drops the future. The child's first `load` starts its game, and
            may have `trace`, a file to `open`. A `stamp` that names a graph, not a project, runs
            it alone and with no picture: that is how a lone graph's trace is opened.
            `assets` has a state for each file, and one whose state is new is read again. A game
            that has had no `load` compares them with `first_assets?`. `drafts?` has unsaved images:
            see `assets/drafts.py`.
    open    `path`: a trace of the project or lone graph that runs. Paused, at its end.
    save    `path`: writes the timeline as a trace. Not in mid-tick.
    budget  `bytes`, at least 65,536: the timeline's memory.
    breakpoints  `breakpoints`: the whole list, each {`source`, `node`, `transition?`,
            `condition?`, `only_chosen?`}. It stops before a node's work, or as a state is
            entered, before its entry actions. With `transition`, it stops before the state's
            transition of that index is taken, or before the action `node` leads to the state of
            that name. Of a crowd that has a kernel, only the chosen agent can stop.
    watches `watches`: the whole list, each {`text`, `source?`}. `source` wins where several
            graphs have a name. Watches and conditions are expressions as in graphs, over inputs,
            variables, payloads (`hurt.damage`), `In("chase")`, and nodes (`morale.breaks`).
    choose  `agent` (or one of its graphs, or an object that it carries), or `at`, a point. With
            neither, or where a point shows no agent, none is chosen.
    agents  `match?`: lists those whose names contain it.
    why     `source`, `node`, `transition?`: why that did or didn't fire, up to the present tick,
            for the agent that is shown, or else for the first that runs `source`.
    time    `on`: times the nodes from now on, those of the chosen agent if there is one.
    set     `variable`, `to` (an expression), `graph?`: for the agent that is shown.
    console `text`: Python, with `game`, `world`, `agent` (its object), `graphs` (by node's name)
            and its variables, which can be assigned to.
    complete    `text`: all that is before the cursor.
    plot    `numbers`: the source and key of each number to sample on every tick.
    weigh   `source?`: the animation graph whose entry in `graphs` is to have `weights`, or none.
    release goes to the timeline's end, and plays.
    edit    `texts`: for a host program, which compiles for itself and takes no `load`. The unsaved
            graphs, by path, in place of any earlier ones. They go when the client does.
    taken   the last `moment` has been dealt with. No other comes until then.

In mid-tick, `seek`, `load`, `open` and a step back abandon the tick, as if it had never begun. A
`set`, or a `console` that changes anything, drops the future. When a client detaches or dies, its
breakpoints, watches and choice go, and the game plays on from the timeline's end.

Messages, by `is`
    moment  `tick`, `seconds`, `graphs` (`Watcher.report`), `samples`, `debug`. One follows any
            command. In the child, a `frame` has these fields instead, unless there is no picture.
    attached    `root`: the folder of the game's project. It is the first, over a socket.
            `hosted?`: it is a host program's. See `hosting.debugging` for what differs then.
    state   `playing`, `serial`: the game has paused or gone on, but not by `play` or `pause`.
    loaded  `folder`, `failure` (empty if it runs), and then `game_folder`, which is still in use.
    opened  `path`, `changes`: a phrase for each file or library that isn't as it was recorded.
    saved   `path`
    agents  `agents`: up to 500 of {`name`, `sources`}; `is_cut`; `crowds`: each one's count.
    why     `source`, `node`, `transition`, `graph`, `ticks` (the first and last looked at), and an
            `explaining.Answer`: `reason`, `text`, `tick`, `values`, `details`.
    console `more` (nothing ran: send it again with another line; an empty line ends a block),
            `output`, `value`, `error`: texts, which may be empty.
    completions `text`, `start`, `options`: each would replace `text[start:]`.
    refused `do`, `text`: why a command was not obeyed.
    fault   `path`, `line` (0 if unknown), `node`, `message`: a node's error has paused the game.
    log     `text`

The fields of `weights`, for the agent that is shown, or else for the first that uses the graph
    character   its animator's path. If the agent doesn't use the graph it is "", and the only
            other field is `is_used`: whether anyone does.
    nodes   each pose node's share of the final pose.
    wires   each [source, target, port or "" for any, share]. Those with the same ends add up.
    playheads   by clip node, [seconds, length, the phase of each mark].
    points  by blend node, [its path in the cast, [x, y], the x, y and share of each pose].
    playing the motion that each cross-fade was last asked for.

The fields of `debug`
    playing whether ticks are running.
    stop    null between ticks, or else {`at`: "node", "state" or "transition", `source`, `node`,
            `transition`, `use`, `agent`, `graph`, `breakpoint`: its index, or null for a step}.
            A breakpoint in the game's start stops before the first tick, and `at` is "start".
    chosen  an agent, or null. It stays chosen while it isn't in the world.
    agent   the one that is shown: the chosen, or in mid-tick the one that stopped, until a
            `choose`. If there is one, `graphs`, `samples` and `watches` are its alone. Null, or
            {`name`, `marker`: null or [left, top, right, bottom] as points, which may be past the
            edge, `graphs`: each {`name`, `source`, `states`, `running`, `variables` as texts}}.
    watches for each, {`text`, `value`, `error`}.
    breakpoints  for each, {`hits`, `error`}. One whose condition has an error doesn't stop.
    timeline    {`first`, `last`, `at`, `bytes`, `budget`, `problem`: why it can't rewind, or ""}.
            `at` is `tick`, unless a loaded save or a restart has set the game's clock.
            With `is_fixed?`, play and edits go on from `last`, wherever it is.
    marks   null if none is new, or {`from`, `items`}, which replace all marks from that tick on.
            Drop those before `first`. An item is [tick, kind, text, source, graph]. The kinds are
            "state" and "event" for the chosen agent, and "edit", "error" and "change".
    times   null, or {`ticks`, `graphs`: by source and node, [calls, seconds], slowest first}.
"""

from .attaching import Debugged, attach
from .listening import Address, address_in

__all__ = ["Address", "Debugged", "address_in", "attach"]
