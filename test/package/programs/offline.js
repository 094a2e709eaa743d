// Reaches each package that the offline library loads late, with no disk. Every way of shipping runs it.
export function useOffline(tftree) {
  const { check, evaluate, loadConfig, MemoryFileSystem, parseExpression, providerTypes, Source } = tftree;
  const fileSystem = new MemoryFileSystem({
    "/repo/live/main.tf": 'module "net" { source = "../net" }\noutput "a" { valeu = 1 }\n',
    "/repo/net/main.tf.json": '{ "terraform": { "required_providers": { "a": { "source": "Bücher.example/x/a" } } } }',
  });
  const { config, diagnostics } = loadConfig("/repo/live", { fileSystem });
  const scope = { functions: tftree.standardFunctions({ engine: "terraform" }) };
  const value = (text) => tftree.toPlain(evaluate(parseExpression(new Source("a.tf", text)), scope));
  const loader = new tftree.Loader({ fileSystem });
  return {
    providers: providerTypes(config).map(String),
    suggests: diagnostics.some(({ detail }) => detail.includes('Did you mean "value"?')),
    checked: check("/repo/live", { fileSystem }).diagnostics.length > 0,
    roots: new tftree.Workspace("/repo", { loader }).roots().map(({ directory }) => directory),
    values: [
      'regex("[a-z]+", "1ab2")',
      'yamldecode("a: [1]").a[0]',
      'jsondecode("[2]")[0]',
      'cidrhost("10.0.0.0/24", 5)',
      'md5("é")',
      'base64encode("é")',
    ].map(value),
  };
}
