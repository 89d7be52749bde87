export { testSettings } from './settings.ts';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const DATA = anyOf(
  /(^|\/)(__snapshots__|__mocks__|__fixtures__|testdata|test[-_]data|test[-_]?fixtures)\//,
  /(^|\/)(tests?|specs?|__tests__|e2e)\/(.*\/)?(fixtures?|snapshots?|golden)\//,
  /\.(snap|snapshot|ambr|golden)$/,
);
const NAMED_AS_TEST = anyOf(
  /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$/,
  /(^|\/)(test_[^/]*|tests)\.py$/,
  /_(test|spec)\.(py|go|rb|exs|dart|cc|cpp|c)$/,
  /(^|\/|_)tests?\.rs$/,
  /[a-z0-9](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)$/,
  /\.bats$|(^|\/)t\/.*\.t$/,
);
const PLACED_AS_TEST = anyOf(
  /(^|\/)(test|__tests__)\/.*\.[cm]?[jt]sx?$/,
  /(^|\/)test(-[^/]+)?\.[cm]?[jt]s$/,
  /(^|\/)tests\/.*\.rs$/,
);
const HELPER = anyOf(
  /(^|\/)(tests?|specs?|__tests__)\/(.*\/)?_?(helpers?|support|utils?|common|mocks?|setup)(\/|\.\w+$)/,
  /(^|\/)test[-_]?(helpers?|utils?|support)(\/|\.[cm]?[jt]sx?$)/,
);
const TEST_FOLDER = /(^|\/)(tests?|__tests__)\/|(^|\/)(spec|e2e)\/.*\.(rb|[cm]?[jt]sx?)$/;
const RUNNER_CONFIG = anyOf(
  /(^|\/)(vitest|jest|ava|playwright|karma)([.-][\w-]+)*[.-](config|conf|workspace|projects|setup|preset)(\.[\w-]+)+$/,
  /(^|\/)(setupTests|setup-tests|test-setup|global-?[sS]etup)\.[cm]?[jt]sx?$/,
  /(^|\/)(conftest|sitecustomize|usercustomize|noxfile)\.py$/,
  /(^|\/)(\.?pytest\.(ini|toml)|\.coveragerc|phpunit\.xml(\.dist)?|junit-platform\.properties|bunfig\.toml)$/,
  /(^|\/)\.(mocharc|taprc|nycrc|c8rc|npmrc|yarnrc|rspec)(\.\w+)?$/,
  /(^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml|\.mvn\/(maven|jvm)\.config|node\.config\.json)$/,
);

/** Whether a runner would, by its conventions, take the file for tests. */
export function isTestFile(path: string): boolean {
  if (DATA.test(path) || RUNNER_CONFIG.test(path)) return false;
  return NAMED_AS_TEST.test(path) || (PLACED_AS_TEST.test(path) && !HELPER.test(path));
}

/** Snapshots, fixtures, mocks and helpers: what tests use, without being tests. */
export function isTestSupport(path: string): boolean {
  if (isTestFile(path) || isRunnerConfig(path)) return false;
  return DATA.test(path) || HELPER.test(path) || TEST_FOLDER.test(path);
}

/** Whether the whole file is about how tests run. */
export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(path) && !DATA.test(path);
}
