# A user's project, which test_install.py builds outside the checkout.
cmake_minimum_required(VERSION 3.16)
project(user CXX)
set(CMAKE_CXX_STANDARD 11)
find_package(trispawn 1.0 REQUIRED)

add_library(program OBJECT cimg.cpp)
target_include_directories(program SYSTEM PRIVATE $ENV{CIMG_INCLUDE})
target_compile_options(program PRIVATE -Wall -Wextra -pedantic -Werror)
target_link_libraries(program PRIVATE trispawn::trispawn)

add_executable(shared $<TARGET_OBJECTS:program>)
target_link_libraries(shared PRIVATE trispawn::trispawn)
add_executable(static $<TARGET_OBJECTS:program>)
target_link_libraries(static PRIVATE trispawn::static)
