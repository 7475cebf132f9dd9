version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # A call about one resource takes its reference and returns the resource, with no wrapper.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
    # A comment that could only repeat the name is left out.
    - COMMENT_FIELD
    - COMMENT_MESSAGE
