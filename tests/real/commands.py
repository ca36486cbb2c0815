"""Makes seeded `vllm serve` commands, valid and not, from a real parser's own flags."""

import json
import random

import yaml

#: What operators write, where the value decides which features a launch uses.
USUAL = [
    *(["-tp", size] for size in "124"),
    ["-tp", "2", "-ep"],
    ["-tp", "2", "-dp", "2", "--enable-expert-parallel"],
    ["-pp", "2"],
    *([word] for word in ("-O0", "-O3", "-O=2", "--enforce-eager", "--enable-lora", "--enable-sleep-mode")),
    ["-O", "3"],
    ["--enable-eplb", "--no-enable-eplb"],
    ["--no-async-scheduling"],
    ["--no-enable-prefix-caching"],
    ["--enable-prompt-embeds"],
    ["--enable-return-routed-experts"],
    ["--dtype", "float16"],
    ["--max-model-len", "1k"],
    ["--revision", "1.10"],
    ["--load-format", "rfork"],
    ["--cpu-offload-gb", "4"],
    ["--kv-offloading-size", "4"],
    ["--offload-group-size", "2"],
    ["--runner", "pooling"],
    ["--enable-auto-tool-choice"],
    ["--enable-auto-tool-choice", "--tool-call-parser", "hermes"],
    ["--spec-method", "ngram", "--spec-tokens", "2"],
    ["--speculative-config", '{"method": "ngram", "num_speculative_tokens": 2}'],
    ["--speculative-config.method=suffix", "--speculative-config.num_speculative_tokens", "2"],
    ["--speculative-config", "None"],
    ["--additional-config.eplb_config.dynamic_eplb=true"],
    ["--additional-config", '{"recompute_scheduler_enable": true}'],
    ["--additional-config", '{"enable_cpu_binding": false}'],
    ["--compilation-config", '{"cudagraph_mode": "FULL_DECODE_ONLY", "cudagraph_capture_sizes": [1, 2]}'],
    ["-cc.cudagraph_mode=piecewise"],
    ["--kv-transfer-config", '{"kv_connector": "OffloadingConnector", "kv_role": "kv_both"}'],
    ["--kv-transfer-config", '{"kv_connector": "LMCacheConnectorV1", "kv_role": "kv_both"}'],
]
MISTAKES = [
    ["-tp", "two"],
    ["\u2014tp", "2"],
    ["--enable"],
    ["--no-such-flag"],
    ["--max-model-len"],
    ["--max-model-len", "1.5K"],
    ["--enforce-eager", "true"],
    ["--additional-config", "{'a': 1}"],
    ["--compilation-config", '{"cudagraph_mode": "FULL_DECODE"}'],
    ["--compilation-config", '{"cudagraph_capture_size": [1]}'],
    ["--speculative-config", '{"method": "mtp"'],
    ["--compilation-config.mode"],
    ["-O9x"],
]
_WORDS = ["1", "2", "0", "-1", "0.5", "4k", "auto", "None", "", "word", "{}", "{oops}", "[1]", "true"]
_VALUES = [True, False, 1, 16, 0.5, "word", None, [], {}]
#: Their values name a model, a file or a parser, which is a matter of its own.
_NAMING = ("help", "model", "config", "chat_template", "tool_call_parser", "reasoning_parser")


def commands(parser, models, folder, count, seed):
    """Yield the words after `vllm serve`. A config file is written into `folder`."""
    chance = random.Random(seed)
    actions = [each for each in parser._actions if each.option_strings and each.dest not in _NAMING]
    for number in range(count):
        parts = [_part(chance, actions) for _ in range(chance.randint(1, 3))]
        model = chance.choice(models)
        if chance.random() < 0.1:
            file = folder / f"{number}.yaml"
            file.write_text(yaml.safe_dump(dict(_in_a_file(chance, parts.pop()))))
            parts.append(["--config", str(file)])
        place = 0 if chance.random() < 0.9 else chance.randint(0, len(parts))
        parts.insert(place, [model] if chance.random() < 0.95 else ["--model", model])
        yield [word for part in parts for word in part]


def _part(chance, actions):
    kind = chance.random()
    if kind < 0.5:
        return _respelt(chance, chance.choice(USUAL))
    if kind < 0.57:
        return chance.choice(MISTAKES)
    action = chance.choice(actions)
    name = chance.choice(action.option_strings)
    if action.nargs == 0:
        return _respelt(chance, [name])
    keys = sorted(getattr(action.default, "__dataclass_fields__", ()))
    if keys and chance.random() < 0.8:
        key, value = chance.choice(keys), chance.choice(_VALUES)
        return chance.choice([[name, json.dumps({key: value})], [f"{name}.{key}", json.dumps(value)]])
    likely = [*map(str, action.choices or ()), *([] if action.default is None else [str(action.default)])]
    return _respelt(chance, [name, chance.choice(likely if likely and chance.random() < 0.7 else _WORDS)])


def _respelt(chance, words):
    name, *rest = words
    if name.startswith("--") and "." not in name:
        way = chance.random()
        if way < 0.1:
            name = "--" + name[2:].replace("-", "_")
        elif way < 0.2:
            name = name[: -chance.randint(1, 3)]
    if len(rest) == 1 and not rest[0].startswith("--") and "=" not in name and chance.random() < 0.2:
        return [f"{name}={rest[0]}"]
    return [name, *rest]


def _in_a_file(chance, words):
    name, _, joined = words[0].partition("=")
    text = joined or next(iter(words[1:]), None)
    try:
        value = chance.choice([True, False]) if text is None else json.loads(text)
    except ValueError:
        value = text
    yield name.lstrip("-"), value
