import { HOOKS_VARIABLE, PRELOAD_FILE } from './preload.ts';
import { readRecords, type ThrownError } from './records.ts';
import type { Runner } from './runner.ts';

const PLUGIN = 'greenlit_report';

const plugin = String.raw`
import json
import os
import sys
import time

import pytest

FOLDER = os.path.dirname(os.path.abspath(__file__))


def unhook():
    """Gives the tests the environment that they would have had without hooks."""
    del os.environ["${HOOKS_VARIABLE}"]
    for name, separator in (("PYTHONPATH", ":"), ("PATH", ":"), ("PYTEST_PLUGINS", ",")):
        entries = os.environ.pop(name, "").split(separator)
        kept = separator.join(entry for entry in entries if not entry.startswith(FOLDER) and entry != __name__)
        if kept:
            os.environ[name] = kept
    options = os.environ.pop("NODE_OPTIONS", "").replace('--require "%s/${PRELOAD_FILE}"' % FOLDER, "").strip()
    if options:
        os.environ["NODE_OPTIONS"] = options
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]


class Reporter:
    def __init__(self):
        path = os.path.join(FOLDER, "reports", "pytest.%d.%d" % (time.time_ns(), os.getpid()))
        self.descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.running = {}
        self.finished = 0

    # The defaults keep the originals of what a test may patch.
    def write(self, record, write=os.write, dumps=json.dumps):
        write(self.descriptor, (dumps(record) + "\n").encode())

    def locate(self, nodeid):
        path, _, rest = nodeid.partition("::")
        name, bracket, parameters = rest.partition("[")
        names = name.split("::")
        names[-1] += bracket + parameters
        return {"file": os.path.normpath(os.path.join(self.root, path)), "names": names}

    def pytest_configure(self, config):
        self.root = str(config.rootdir)
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config, items):
        with open(os.path.join(FOLDER, "only.json"), encoding="utf-8") as file:
            only = json.load(file) or []
        # An empty selection would change the exit code.
        items[:] = [item for item in items if str(item.fspath) in only] or items

    def pytest_collectreport(self, report):
        if report.failed:
            lines = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
            error = {"message": ("\n".join(lines) or report.longreprtext)[-400:]}
            self.write(dict(self.locate(report.nodeid), status="fail", cause="load", error=error))
        elif report.skipped:
            self.write(dict(self.locate(report.nodeid), status="skip"))

    def pytest_runtest_logreport(self, report):
        result = self.running.setdefault(report.nodeid, {})
        if result.get("status") == "fail":
            return
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message if crash else report.longreprtext[-400:]
            result.update(status="fail", error={"message": message[:4000], "stack": str(crash.path) if crash else ""})
            if report.when in ("setup", "teardown"):
                result["cause"] = "setup"
        elif report.skipped or hasattr(report, "wasxfail"):
            result["status"] = "skip"
        elif report.passed and report.when == "call":
            result["status"] = "pass"

    def pytest_runtest_logfinish(self, nodeid):
        self.finished += 1
        self.write(dict(self.locate(nodeid), **self.running.pop(nodeid, {})))

    def pytest_sessionfinish(self, session):
        # A worker that crashed leaves its test with a failure and no finish.
        for nodeid in [nodeid for nodeid, result in self.running.items() if result]:
            self.pytest_runtest_logfinish(nodeid)
        self.write({"end": self.finished >= session.testscollected})


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    options = early_config.known_args_namespace
    reporter = None
    if os.environ.get("${HOOKS_VARIABLE}") == FOLDER and not (options.version or options.help or options.collectonly):
        unhook()
        reporter = Reporter()
        early_config.pluginmanager.register(reporter)
    outcome = yield
    if reporter and outcome.excinfo and hasattr(outcome.excinfo[1], "path"):
        error = outcome.excinfo[1]
        reporter.write({"file": str(error.path), "status": "fail", "cause": "load", "error": {"message": str(error)}, "end": True})
`;

// A command such as `PYTHONPATH=src pytest` drops the plugin's folder, so the shims put it back.
const restorePath = `export PYTHONPATH="\${PYTHONPATH:+$PYTHONPATH:}$${HOOKS_VARIABLE}"`;
const pytestShim = `${restorePath}
[ -z "$PYTEST_DISABLE_PLUGIN_AUTOLOAD" ] || export PYTEST_PLUGINS="\${PYTEST_PLUGINS:+$PYTEST_PLUGINS,}${PLUGIN}"`;
const launcherShim = `case " $* " in *" pytest "*) ${pytestShim} ;; esac`;
const LAUNCHERS = ['python', 'python3', 'coverage', 'uv', 'poetry', 'pdm', 'pipenv', 'hatch'];

function isLoadError({ message, stack }: ThrownError, file: string): boolean {
  if (/^(NameError|ImportError|ModuleNotFoundError|SyntaxError|IndentationError|TabError)\b/.test(message)) return true;
  if (/^AttributeError: (module |<module |type object )/.test(message)) return true;
  // The test itself calls a method that is not there. On None, it is a stub that returned nothing.
  return stack === file && /^AttributeError: '(?!NoneType')/.test(message);
}

export const pytest: Runner = {
  id: 'pytest',
  usedBy: (path) => path.endsWith('.py'),
  // As an entry point, unlike with -p, a plugin that cannot be found does not stop pytest.
  files: {
    [`${PLUGIN}.py`]: plugin,
    [`${PLUGIN}-1.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${PLUGIN}\nVersion: 1\n`,
    [`${PLUGIN}-1.dist-info/entry_points.txt`]: `[pytest11]\n${PLUGIN} = ${PLUGIN}\n`,
  },
  searchPath: 'PYTHONPATH',
  shims: { pytest: pytestShim, ...Object.fromEntries(LAUNCHERS.map((name) => [name, launcherShim])) },
  read: (path) => readRecords('pytest', path, isLoadError),
};
