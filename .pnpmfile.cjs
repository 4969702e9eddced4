module.exports = {
  hooks: {
    // The `@hooks/source` export condition points into src/, which tarballs lack.
    beforePacking: ({ devDependencies: _dev, scripts: _scripts, ...manifest }) =>
      JSON.parse(JSON.stringify(manifest, (key, value) => (key === "@hooks/source" ? undefined : value))),
  },
};
