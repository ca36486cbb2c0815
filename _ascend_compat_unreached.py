"""vLLM calls this as a platform plugin. It stops a launch that asked for shims and did not get them.

Python runs `ascend_compat.pth` only in a site folder, which that of `pip install --target` is not. By now the
plugin may have run, so it is too late to apply them. This module is outside the package because importing the
package switches shims on.
"""

import os
import sys


def stop_if_needed() -> None:
    asked = os.environ.get("ASCEND_COMPAT", "")
    if not asked.strip() or "ascend_compat" in sys.modules:
        return
    os.environ["ASCEND_COMPAT"] = "0"
    import ascend_compat
    from ascend_compat import switches

    os.environ["ASCEND_COMPAT"] = asked
    if not switches.is_off() and ascend_compat.status().status != "native":
        # vLLM swallows a platform plugin's exceptions, but not an exit.
        sys.exit(
            "ascend_compat: ASCEND_COMPAT is set, but Python did not run ascend_compat.pth, as after "
            "`pip install --target`. Launch with `python -m ascend_compat run -- COMMAND`, or put "
            "`import ascend_compat` before `import vllm`."
        )
