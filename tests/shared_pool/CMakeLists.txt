bobbin_test(shared_pool SOURCES shared_pool.c)

# Two libraries that know nothing of each other, in a program that is not linked to Bobbin.
bobbin_test(shared_pool_libraries SOURCES libraries.c LIBRARY ${CMAKE_DL_LIBS})
foreach(name FIRST SECOND)
    add_library(shared_pool_user_${name} MODULE user.c)
    target_link_libraries(shared_pool_user_${name} PRIVATE bobbin bobbin_warnings)
    target_compile_definitions(test_shared_pool_libraries
        PRIVATE ${name}_PATH="$<TARGET_FILE:shared_pool_user_${name}>")
    add_dependencies(test_shared_pool_libraries shared_pool_user_${name})
endforeach()
