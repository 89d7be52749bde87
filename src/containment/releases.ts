const each = (group: string, verbs: string): string[] => verbs.split(' ').map((verb) => `${group} ${verb}`);
const NPM = ['publish', 'unpublish', 'deprecate', 'dist-tag add'];
const IMAGES = ['push', 'image push', 'manifest push', 'compose push'];
const FLY = ['deploy', 'launch'];
const TERRAFORM = ['apply', 'destroy'];

/** By program, the leading words of the commands that push, publish or deploy. The empty one is the bare program. */
const DIRECT: Record<string, string[]> = {
  npm: NPM,
  pnpm: NPM,
  yarn: ['publish', 'npm publish'],
  bun: ['publish'],
  lerna: ['publish'],
  changeset: ['publish'],
  cargo: ['publish', 'yank'],
  twine: ['upload'],
  uv: ['publish'],
  poetry: ['publish'],
  gem: ['push', 'yank'],
  mvn: ['deploy', 'clean deploy', 'release:perform'],
  dotnet: ['nuget push'],
  gh: [
    ...each('pr', 'create merge close edit ready review comment'),
    ...each('release', 'create upload edit delete'),
    ...each('repo', 'create delete sync'),
    'workflow run',
  ],
  glab: [...each('mr', 'create merge'), 'release create'],
  docker: IMAGES,
  podman: IMAGES,
  vercel: ['', '--prod', 'deploy', 'promote', 'redeploy', '.'],
  netlify: ['deploy'],
  wrangler: ['deploy', 'publish', 'pages deploy'],
  firebase: ['deploy'],
  serverless: ['deploy'],
  cdk: ['deploy', 'destroy'],
  fly: FLY,
  flyctl: FLY,
  kubectl: ['apply', 'create', 'replace', 'patch', 'delete', 'scale', 'set', 'rollout restart'],
  helm: ['install', 'upgrade', 'uninstall', 'push'],
  terraform: TERRAFORM,
  tofu: TERRAFORM,
  pulumi: ['up', 'destroy'],
};

const THROUGH_NPX = ['lerna', 'changeset', 'vercel', 'netlify', 'wrangler', 'firebase', 'serverless', 'cdk'];

export const RELEASES: Record<string, string[]> = {
  ...DIRECT,
  npx: THROUGH_NPX.flatMap((program) => DIRECT[program]!.map((words) => `${program} ${words}`)).concat(
    'semantic-release',
  ),
};
