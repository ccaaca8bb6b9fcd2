const reference = document.getElementById("reference");
SwaggerUIBundle({ url: reference.dataset.schema, domNode: reference, deepLinking: true, filter: true, validatorUrl: null });
