[(identifier) (type_identifier) (package_identifier)] @use

[(function_declaration) (method_declaration) (func_literal)] @function
[(function_type) (method_elem) (type_spec) (type_alias) (block) (if_statement) (for_statement)
 (expression_switch_statement) (type_switch_statement) (expression_case) (type_case) (default_case)
 (communication_case)] @scope

[(short_var_declaration) (range_clause) (receive_statement)] @short
[(var_spec) (const_spec)] @value
[(type_spec) (type_alias)] @type
(type_switch_statement) @type_switch
(parameter_declaration name: (identifier) @parameter)
(parameter_declaration !name type: (type_identifier) @unnamed)
(variadic_parameter_declaration name: (identifier) @parameter)
(type_parameter_declaration name: (identifier) @type_parameter)

(composite_literal type: [(map_type) (slice_type) (array_type) (implicit_length_array_type)]) @collection
(keyed_element key: (literal_element (identifier) @key))
[(assignment_statement) (inc_statement) (dec_statement)] @assignment
(call_expression function: (selector_expression field: (field_identifier) @method))
(import_spec) @import
(comment) @comment
