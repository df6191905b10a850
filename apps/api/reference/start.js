/* oxlint-disable typescript/no-unsafe-call -- a page script: the global comes from swagger-ui-bundle.js */
SwaggerUIBundle({
  url: '/api/openapi.json',
  dom_id: '#reference',
  deepLinking: true,
  filter: true,
  validatorUrl: null,
});
