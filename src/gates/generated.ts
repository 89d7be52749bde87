const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|Cargo|Gemfile|composer)\.lock|go\.sum)$|\.(js|css)\.map$/;

/** Files that tools write and nobody reads. Minified code is not among them: it runs, so it is reviewed. */
export const isGenerated = (path: string): boolean => GENERATED.test(path);
