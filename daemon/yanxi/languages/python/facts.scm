(function_definition) @function
(class_definition) @class
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @anonymous

(primary_expression/identifier) @use
(generic_type (identifier) @use)
(case_pattern (dotted_name . (identifier) @use . (identifier)))
(class_pattern (dotted_name . (identifier) @use))

(assignment left: (_) @target)
(augmented_assignment left: (_) @target)
(for_statement left: (_) @target)
(for_in_clause left: (_) @target)
(as_pattern_target) @target
(type_alias_statement left: (_) @alias)
(named_expression name: (identifier) @walrus)
(case_clause) @case
(global_statement (identifier) @global)
(nonlocal_statement (identifier) @nonlocal)

[(import_statement) (import_from_statement)] @import
(try_statement) @try
(with_statement) @with
[(if_statement) (conditional_expression)] @if
(call function: (attribute attribute: (identifier) @method))
(call arguments: (argument_list . (dictionary) .)) @literal_call
(pair key: (string) value: (dictionary)) @nested_pair
(yield) @yield
(comment) @comment
