cmake_minimum_required(VERSION 3.20)
project(Bounds C)

add_executable(bounds main.c bounds.c)
target_link_libraries(bounds PRIVATE m)

# These two lines are all that the project needs.
find_package(FenvOutline REQUIRED)
fenv_outline(bounds)
